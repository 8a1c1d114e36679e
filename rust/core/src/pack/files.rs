//! The names of a pack's files. The manifest names its grammars and n-gram models itself.

macro_rules! files {
    ($($constant:ident = $name:literal,)*) => {
        $(#[doc = concat!("`", $name, "`; see docs/packs.md.")] pub const $constant: &str = $name;)*
        /// Each constant's name and value.
        pub const ALL: &[(&str, &str)] = &[$((stringify!($constant), $name)),*];
    };
}

files! {
    MANIFEST = "manifest.json",
    LANGUAGE = "language.toml",
    LEXICON = "lexicon.fst",
    EVIDENCE = "evidence.fst",
    BLOCKED = "blocked.txt",
    REPLACEMENTS = "replacements.fst",
    MERGES = "merges.fst",
    TAUGHT = "taught.fst",
    PHONES = "phones.json",
    PRONUNCIATIONS = "pronunciations.fst",
    HOMOPHONES = "homophones.fst",
    G2P = "g2p.onnx",
    RANKER = "ranker.json",
    SHORTLIST_OFFSETS = "shortlists.fst",
    SHORTLIST_RECORDS = "shortlists.bin",
    CONTEXT = "context.bin",
    HYPHENS = "hyphens.fst",
    JUDGE = "judge.json",
    CASE = "case.json",
    CAPITALS = "capitals.fst",
}
