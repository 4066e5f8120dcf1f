"""The pretrained formula model: CodeFormulaV2, by the Docling project, under CDLA-Permissive-2.0."""

import re
import shutil
import tempfile
import warnings
from collections.abc import Callable
from dataclasses import dataclass
from functools import cache
from importlib.util import find_spec
from pathlib import Path
from typing import Any, NamedTuple

from PIL import Image, ImageOps

from extraction.errors import ExtractionError

NAME = "docling-project/CodeFormulaV2"
REVISION = "ecedbe111d15c2dc60bfd4a823cbe80127b58af4"
# Plain data alone: neither code nor a pickle is taken from the hub or a folder.
FILES = (
    *("model.safetensors", "config.json", "generation_config.json", "chat_template.json"),
    *("processor_config.json", "preprocessor_config.json"),
    *("tokenizer.json", "tokenizer_config.json", "special_tokens_map.json", "added_tokens.json", "vocab.json"),
)
_LIBRARIES = ("torch", "transformers", "huggingface_hub", "scipy")
_MOST_TOKENS = 500
_MARKUP = re.compile(r"</?formula>|<loc_\d+>|<end_of_utterance>|<\|\w+\|>")
_MARGIN = 0.18  # share of the height, as in the pictures that it learned from


Transcriber = Callable[[Image.Image], str]


class Transcription(NamedTuple):
    """`tex` is None where the model wrote nothing that can be typeset."""

    tex: str | None
    confidence: float


def has_libraries() -> bool:
    return all(map(find_spec, _LIBRARIES))


@dataclass(frozen=True, slots=True)
class FormulaModel:
    """A transcriber. Its weights are loaded at the first picture, once in a process."""

    folder: Path

    @property
    def missing_files(self) -> list[str]:
        return [name for name in FILES if not (self.folder / name).is_file()]

    def fetch(self, source: Path | None = None) -> None:
        """From a folder, or else from the model hub. It is there whole or not at all."""
        if source and (missing := FormulaModel(source).missing_files):
            raise ExtractionError(f"{source} is no copy of {NAME}: it lacks {', '.join(missing)}.")
        with tempfile.TemporaryDirectory(dir=self.folder.parent, prefix=f"{self.folder.name}-") as scratch:
            (new := Path(scratch, "new")).mkdir()
            for name in FILES:
                if source:
                    shutil.copyfile(source / name, new / name)
                else:
                    _download(name, new)
            if self.folder.exists():
                self.folder.rename(Path(scratch, "old"))
            new.rename(self.folder)

    def __call__(self, picture: Image.Image) -> str:
        processor, network = _loaded(self.folder)
        request = [{"role": "user", "content": [{"type": "image"}, {"type": "text", "text": "<formula>"}]}]
        inputs = processor(
            text=processor.apply_chat_template(request, add_generation_prompt=True),
            images=[ImageOps.expand(picture, round(_MARGIN * picture.height), "white").convert("RGB")],
            do_image_splitting=False,  # tiles take more than twice as long
            return_tensors="pt",
        )
        [tokens] = network.generate(**inputs, max_new_tokens=_MOST_TOKENS, do_sample=False, use_cache=True)
        written = tokens[inputs["input_ids"].shape[1] :]
        return _MARKUP.sub("", processor.decode(written)).strip() if len(written) < _MOST_TOKENS else ""


def _download(name: str, folder: Path) -> None:
    from huggingface_hub import hf_hub_download

    try:
        hf_hub_download(NAME, name, revision=REVISION, local_dir=folder)
    except Exception as error:  # its client's errors have no common base
        raise ExtractionError(f"{NAME} could not be downloaded: {error}") from error


@cache
def _loaded(folder: Path) -> tuple[Any, Any]:
    import torch
    import transformers

    warnings.simplefilter("ignore", FutureWarning)  # about the model's configuration, which is not the user's to mend
    torch.set_num_threads(1)  # searches need the other cores
    transformers.logging.set_verbosity_error()
    transformers.logging.disable_progress_bar()
    processor = transformers.AutoProcessor.from_pretrained(folder, local_files_only=True)
    network = transformers.AutoModelForImageTextToText.from_pretrained(
        folder, local_files_only=True, use_safetensors=True, dtype=torch.float32
    )
    return processor, network
