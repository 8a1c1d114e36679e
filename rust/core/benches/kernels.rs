//! The three kernels, on the built-in French pack.

use std::hint::black_box;
use std::path::PathBuf;

use criterion::{Criterion, criterion_group, criterion_main};
use fstnorm_core::phones::Metric;
use fstnorm_core::propose::FOR_OTHER_WORDS;
use fstnorm_core::table::Table;
use fstnorm_core::walk::Walker;
use fstnorm_core::{far, homophones};
use serde_json::{Value, from_value};

fn pack_file(name: &str) -> PathBuf {
    [env!("CARGO_MANIFEST_DIR"), "../../python/fstnorm/packs/fr", name].iter().collect()
}

fn metric() -> Metric {
    let text = std::fs::read(pack_file("phones.json")).unwrap();
    let inventory: Value = serde_json::from_slice(&text).unwrap();
    let features = inventory["features"].as_object().unwrap().iter();
    let phones: Vec<_> = features
        .map(|(phone, values)| (phone.clone(), from_value(values.clone()).unwrap()))
        .collect();
    let weights: Vec<f32> = from_value(inventory["weights"].clone()).unwrap();
    Metric::from_features(&phones, &weights).unwrap()
}

fn distance(criterion: &mut Criterion) {
    let metric = metric();
    let [a, b] = ["oʒuʁdɥi", "bɔ̃ʒuʁ"].map(|ipa| metric.parse(ipa).unwrap());
    criterion.bench_function("distance/whole", |bencher| {
        bencher.iter(|| metric.distance(black_box(&a), black_box(&b)));
    });
    criterion.bench_function("distance/within 0.5", |bencher| {
        bencher.iter(|| metric.distance_within(black_box(&a), black_box(&b), 0.5));
    });
}

fn index(criterion: &mut Criterion) {
    let (metric, index) = (metric(), Table::open(&pack_file("homophones.fst")).unwrap());
    let query = metric.parse("mɑ̃ʒe").unwrap();
    for threshold in [0.0, 0.5, 2.0] {
        criterion.bench_function(&format!("index/within {threshold}"), |bencher| {
            bencher.iter(|| homophones::search(&index, &metric, black_box(&query), threshold));
        });
    }
}

fn far_walk(criterion: &mut Criterion) {
    let lexicon = Table::open(&pack_file("lexicon.fst")).unwrap();
    let rules = far::read(&std::fs::read(pack_file("grammar.far")).unwrap()).unwrap();
    let (_, stacked) = rules.iter().find(|(name, _)| name == "stacked").unwrap();
    let mut walker = Walker::default();
    for word in ["bcp", "troooop", "jtapporterai", "xqzwvk"] {
        criterion.bench_function(&format!("walk/{word}"), |bencher| {
            bencher.iter(|| walker.walk(black_box(word), stacked, Some(&lexicon), FOR_OTHER_WORDS));
        });
    }
}

criterion_group!(kernels, distance, index, far_walk);
criterion_main!(kernels);
