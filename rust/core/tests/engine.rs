//! The core by itself, from a built-in pack to the normalized text.

use fstnorm_core::engine::{Engine, Options};
use fstnorm_core::host::Host;
use fstnorm_core::pack::Pack;
use fstnorm_core::user::lists::Entries;
use fstnorm_core::{Error, Result};

fn engine(code: &str, options: Options) -> Engine {
    let folder = format!("{}/../../python/fstnorm/packs/{code}", env!("CARGO_MANIFEST_DIR"));
    Engine::open(&Pack::open(folder.as_ref()).unwrap(), options).unwrap()
}

fn normalized(engine: &Engine, message: &str) -> String {
    let mut text = message.to_owned();
    for edit in engine.edits(&[message], &mut engine.worker(), &()).unwrap()[0].iter().rev() {
        text.replace_range(edit.start..edit.end, &edit.replacement);
    }
    text
}

#[test]
fn mends_words_and_leaves_links() {
    let found = normalized(&engine("fr", Options::default()), "slt, jvien 2m1 https://a.fr/bcp");
    assert_eq!(found, "salut, je viens demain https://a.fr/bcp");
}

#[test]
fn lists_and_capitals_take_the_same_way() {
    let replace = vec![("sav".into(), "service client".into())];
    let lists = Entries { keep: vec!["BCP".into()], replace, ..Entries::default() };
    let engine = engine("fr", Options { lists, restores_case: true, ..Options::default() });
    assert_eq!(
        normalized(&engine, "merci bcp au sav pr tout"),
        "Merci bcp au service client pour tout"
    );
}

#[test]
fn a_long_message_is_mended_in_every_window() {
    let found = normalized(&engine("fr", Options::default()), &"Merci bcp à tous. ".repeat(2000));
    assert_eq!(found, "Merci beaucoup à tous. ".repeat(2000));
}

#[test]
fn an_interrupt_ends_the_work_and_spoils_no_worker() {
    struct Interrupting;
    impl Host for Interrupting {
        fn pronounce(&self, _: &[&str]) -> Result<Vec<String>> {
            Err(Error::Invalid("stop".into()))
        }
    }
    let engine = engine("fr", Options::default());
    let (messages, mut worker) = (["une fotografi xqzwvkxqzw"], engine.worker());
    assert!(engine.edits(&messages, &mut worker, &Interrupting).is_err());
    let fresh = engine.edits(&messages, &mut engine.worker(), &()).unwrap();
    assert_eq!(engine.edits(&messages, &mut worker, &()).unwrap(), fresh);
}
