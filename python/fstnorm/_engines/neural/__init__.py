"""The neural path: a pack's encoder and decoder, run by ONNX Runtime. See docs/neural.md."""

SETTINGS_FILE = "seq2seq.json"
READER_FILE = "seq2seq-reader.onnx"
ENCODER_FILE = "seq2seq-encoder.onnx"
DECODER_FILE = "seq2seq-decoder.onnx"
MODEL_FILES = (SETTINGS_FILE, READER_FILE, ENCODER_FILE, DECODER_FILE)

# What a model rewrites: one word in its context, or a whole message in words or in characters.
MODELS = ("context", "words", "characters")
