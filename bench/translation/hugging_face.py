"""Translates standard input, a sentence a line, with a Hugging Face seq2seq model."""

import argparse
import sys
from hashlib import sha256
from itertools import groupby
from pathlib import Path
from typing import Any

import ctranslate2
import transformers
from fstnorm._io.output import replacing_folder

_CONVERTED = Path(__file__).parents[2] / "build/translation/converted"
# Each step of decoding reads all the weights, so small batches wait on memory.
_BATCH_TOKENS = 4000


def translate(lines: list[str], name: str, prefix: str, dtype: str) -> list[str]:
    tokenizer: Any = transformers.AutoTokenizer.from_pretrained(name)
    model = ctranslate2.Translator(str(_converted(name, dtype)))
    prompts = [tokenizer.convert_ids_to_tokens(tokenizer.encode(prefix + line)) for line in lines]
    written = {}
    by_length = sorted(set(map(tuple, prompts)), key=len)
    for _, alike in groupby(by_length, lambda prompt: len(prompt).bit_length()):
        batch = list(alike)
        results = model.translate_batch(
            list(map(list, batch)),
            max_batch_size=_BATCH_TOKENS,
            batch_type="tokens",
            beam_size=1,
            max_decoding_length=_most_tokens(len(batch[-1])),
        )
        for prompt, result in zip(batch, results, strict=True):
            ids = tokenizer.convert_tokens_to_ids(result.hypotheses[0][: _most_tokens(len(prompt))])
            written[prompt] = " ".join(tokenizer.decode(ids, skip_special_tokens=True).split())
    return [written[tuple(prompt)] for prompt in prompts]


def _most_tokens(prompt_tokens: int) -> int:
    """Where a translation is cut, since greedy decoding can loop for ever."""
    return prompt_tokens * 3 // 2 + 5


def _converted(name: str, dtype: str) -> Path:
    folder = _CONVERTED / f"{sha256(name.encode()).hexdigest()[:16]}-{dtype}"
    if not folder.exists():
        with replacing_folder(folder) as partial:
            converter = ctranslate2.converters.TransformersConverter(name)
            converter.convert(str(partial), quantization=dtype, force=True)
    return folder


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("model", help="a model's name on the hub, or its folder")
    parser.add_argument("--prefix", default="", help="a prompt to put before each line")
    parser.add_argument(
        "--dtype",
        choices=("float32", "bfloat16", "int8"),
        default="float32",
        help="of the weights; int8 is several times as fast (default: float32)",
    )
    arguments = parser.parse_args()
    transformers.logging.disable_progress_bar()  # type: ignore[no-untyped-call]
    lines = [line.decode().rstrip("\r\n") for line in sys.stdin.buffer]
    try:
        translations = translate(lines, arguments.model, arguments.prefix, arguments.dtype)
    except OSError as error:
        sys.exit(f"cannot load {arguments.model}: {error}")
    sys.stdout.buffer.writelines(f"{line}\n".encode() for line in translations)


if __name__ == "__main__":
    main()
