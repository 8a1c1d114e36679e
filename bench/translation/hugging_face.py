"""Translates standard input, a sentence a line, with a Hugging Face seq2seq model."""

import argparse
import sys
from typing import Any

import torch
import transformers

# Each step of decoding reads all the weights, so small batches wait on memory.
_BATCH_TOKENS = 6000


def translate(lines: list[str], name: str, prefix: str, dtype: str) -> list[str]:
    tokenizer: Any = transformers.AutoTokenizer.from_pretrained(name)
    model = transformers.AutoModelForSeq2SeqLM.from_pretrained(name, dtype=getattr(torch, dtype))
    prompts = [tokenizer.encode(prefix + line) for line in lines]
    translations = [""] * len(lines)
    for batch in _batches([len(prompt) for prompt in prompts]):
        inputs = tokenizer.pad({"input_ids": [prompts[n] for n in batch]}, return_tensors="pt")
        longest = _most_tokens(len(prompts[batch[-1]]))
        outputs = model.generate(
            **inputs, do_sample=False, num_beams=1, max_new_tokens=longest, custom_generate=_greedy
        )
        for number, output in zip(batch, outputs, strict=True):
            text = tokenizer.decode(output, skip_special_tokens=True)
            translations[number] = " ".join(text.split())
    return translations


def _most_tokens(prompt_tokens: Any) -> Any:
    """Where a translation is cut, since greedy decoding can loop for ever."""
    return prompt_tokens * 3 // 2 + 5


def _greedy(
    model: Any, input_ids: Any, logits_processor: Any, generation_config: Any, **prepared: Any
) -> list[list[int]]:
    """Unlike the library's own loop, this drops each line from the batch as soon as it ends."""
    encoded, mask = prepared["encoder_outputs"][0], prepared["attention_mask"]
    ends = torch.tensor(generation_config.eos_token_id)
    written, numbers, past = input_ids, torch.arange(len(input_ids)), None
    outputs: list[list[int]] = [[] for _ in numbers]
    while len(numbers):
        step = model(
            encoder_outputs=(encoded,),
            attention_mask=mask,
            decoder_input_ids=written if past is None else written[:, -1:],
            cache=past,
            use_cache=True,
        )
        past = step.cache
        tokens = logits_processor(written, step.logits[:, -1].float()).argmax(1)
        written = torch.cat([written, tokens[:, None]], 1)
        ended = torch.isin(tokens, ends) | (written.shape[1] > _most_tokens(mask.sum(1)))
        if ended.any():
            for number, output in zip(numbers[ended].tolist(), written[ended], strict=True):
                outputs[number] = output.tolist()
            written, numbers, encoded, mask = (x[~ended] for x in (written, numbers, encoded, mask))
            past.batch_select_indices(~ended)
    return outputs


def _batches(lengths: list[int]) -> list[list[int]]:
    """The lines' numbers, grouped by length so that little of a batch is padding."""
    batches: list[list[int]] = []
    for number in sorted(range(len(lengths)), key=lengths.__getitem__):
        if (
            not batches
            or (len(batches[-1]) + 1) * lengths[number] > _BATCH_TOKENS
            or lengths[number] > 2 * lengths[batches[-1][0]]
        ):
            batches.append([])
        batches[-1].append(number)
    return batches


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("model", help="a model's name on the hub, or its folder")
    parser.add_argument("--prefix", default="", help="a prompt to put before each line")
    parser.add_argument(
        "--dtype",
        choices=("float32", "bfloat16"),
        default="float32",
        help="bfloat16 is faster on a CPU that has instructions for it (default: float32)",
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
