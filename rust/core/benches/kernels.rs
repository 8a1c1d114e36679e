//! The kernels, and the whole way of a message, on the built-in French pack.

use std::hint::black_box;
use std::path::Path;

use criterion::{BatchSize, Criterion, Throughput, criterion_group, criterion_main};
use fstnorm_core::engine::{Engine, Options};
use fstnorm_core::grammar::walk::Walker;
use fstnorm_core::grammar::{STACKED_RULE, far};
use fstnorm_core::pack::Pack;
use fstnorm_core::propose::{Sounds, limits_of};
use fstnorm_core::sound::homophones;

const ROOT: &str = concat!(env!("CARGO_MANIFEST_DIR"), "/../..");

fn pack() -> Pack {
    Pack::open(&Path::new(ROOT).join("python/fstnorm/packs/fr")).unwrap()
}

fn sounds() -> Sounds {
    let pack = pack();
    Sounds::open(&pack, &pack.vocabulary().unwrap().language).unwrap().unwrap()
}

fn messages(criterion: &mut Criterion) {
    let pairs =
        std::fs::read_to_string(format!("{ROOT}/grammars/fr/messages/social.inline")).unwrap();
    // Of `{typed|right}`, the typed side.
    let typed =
        String::from_iter(pairs.split(['{', '}']).filter_map(|part| part.split('|').next()));
    let (messages, engine) =
        (Vec::from_iter(typed.lines()), Engine::open(&pack(), Options::default()).unwrap());
    let mut group = criterion.benchmark_group("messages");
    group.throughput(Throughput::Elements(typed.split_whitespace().count() as u64)).sample_size(10);
    group.bench_function("new worker", |bencher| {
        let run = |mut worker| engine.edits(&messages, &mut worker, &());
        bencher.iter_batched(|| engine.worker(), run, BatchSize::PerIteration);
    });
    let mut worker = engine.worker();
    group.bench_function("known words", |bencher| {
        bencher.iter(|| engine.edits(&messages, &mut worker, &()))
    });
}

fn distance(criterion: &mut Criterion) {
    let metric = sounds().metric;
    let [a, b] = ["oʒuʁdɥi", "bɔ̃ʒuʁ"].map(|ipa| metric.parse(ipa).unwrap());
    criterion.bench_function("distance/whole", |bencher| {
        bencher.iter(|| metric.distance(black_box(&a), black_box(&b)));
    });
    criterion.bench_function("distance/within 0.5", |bencher| {
        bencher.iter(|| metric.distance_within(black_box(&a), black_box(&b), 0.5));
    });
}

fn index(criterion: &mut Criterion) {
    let Sounds { metric, index, .. } = sounds();
    let query = metric.parse("mɑ̃ʒe").unwrap();
    for threshold in [0.0, 0.5, 2.0] {
        criterion.bench_function(&format!("index/within {threshold}"), |bencher| {
            bencher.iter(|| homophones::search(&index, &metric, black_box(&query), threshold));
        });
    }
}

fn far_walk(criterion: &mut Criterion) {
    let (vocabulary, rules) =
        (pack().vocabulary().unwrap(), pack().read("grammar.far", |b| far::read(&b)).unwrap());
    let (_, stacked) = rules.iter().find(|(name, _)| name == STACKED_RULE).unwrap();
    let (_, limits) = limits_of(STACKED_RULE, "", false).unwrap();
    let mut walker = Walker::default();
    for word in ["bcp", "troooop", "jtapporterai", "xqzwvk"] {
        criterion.bench_function(&format!("walk/{word}"), |bencher| {
            bencher
                .iter(|| walker.walk(black_box(word), stacked, Some(&vocabulary.lexicon), limits));
        });
    }
}

criterion_group!(kernels, distance, index, far_walk, messages);
criterion_main!(kernels);
