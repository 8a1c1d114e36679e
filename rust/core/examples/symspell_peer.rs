//! The fastest peer, as a command that maps lines to lines: `symspell_peer WORDS BIGRAMS`.

use std::io::{BufRead, BufWriter, Write};
use std::path::PathBuf;

use symspell_rs::SymSpell;

const DISTANCE: usize = 2;
/// The crate's own recommendation.
const PREFIX_CHARS: usize = 7;

fn main() -> Result<(), Box<dyn std::error::Error>> {
    let [words, bigrams] = &Vec::from_iter(std::env::args_os().skip(1).map(PathBuf::from))[..]
    else {
        return Err("expected a file of words and one of bigrams".into());
    };
    let mut speller = SymSpell::new(DISTANCE, None, PREFIX_CHARS, 1);
    speller.load_dictionary(words, 0, 1, " ")?;
    speller.load_bigram_dictionary(bigrams, 0, 2, " ")?;
    let mut output = BufWriter::new(std::io::stdout().lock());
    for line in std::io::stdin().lock().lines() {
        let found = speller.lookup_compound(&line?, DISTANCE, &None, false);
        writeln!(output, "{}", found.first().map_or("", |best| &best.term))?;
    }
    Ok(output.flush()?)
}
