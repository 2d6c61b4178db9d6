"""A Hugging Face encoder. torch and transformers are imported only when something is not in the cache."""

import importlib
import io
import os
import sys
from collections.abc import Callable, Iterable, Sequence
from functools import cached_property
from pathlib import Path
from typing import Any

import numpy as np

import xlbench
from xlbench import DataSource, Floats, InputError, Unavailable

LONGEST_SEGMENT = 512  # subwords
BATCH = 2048  # subwords, padding included


def imported(name: str) -> Any:
    try:
        return importlib.import_module(name)
    except ImportError as error:
        raise Unavailable(
            f"needs torch and transformers ({error}). "
            "Run `pip install ./plugins/xlbench_models` in a clone of xlbench."
        ) from None


class Encoder:
    """The model with this name on the hub, or in this folder, cut after `layer`.

    exact: compute with 32 bits even where the processor is several times faster with 16.
    """

    def __init__(self, model: str | Path, layer: int = 0, exact: bool = False) -> None:
        if not isinstance(layer, int) or layer < 0:
            raise InputError(f"layer must be a whole number from 0 up, not {layer!r}.")
        self.model = str(model)
        self.layer = layer
        self.exact = exact
        self._own_folder = Path(model).expanduser()

    def version(self) -> str | None:
        """What tells these weights from others, or None while they are not on this machine."""
        if self._own_folder.is_dir():
            files = {file.name: file.stat() for file in self._own_folder.iterdir() if file.is_file()}
            return xlbench.digest({name: (stat.st_size, stat.st_mtime_ns) for name, stat in files.items()})
        return snapshot.name if (snapshot := self._snapshot()) else None

    def source(self) -> DataSource:
        version = self._present_version
        if self._own_folder.is_dir():
            return DataSource(f"model {self._own_folder.resolve().name}", "own folder", version)
        return DataSource(self.model, version, xlbench.digest(version))

    def subwords(self, segments: Sequence[str]) -> list[list[int]]:
        """The ids of each segment's subwords, without special ones such as [CLS]."""
        return list(self.tokenizer(list(segments), add_special_tokens=False, verbose=False)["input_ids"])

    def vectors(self, segments: Sequence[str], most: int = LONGEST_SEGMENT) -> Floats:
        """A row for each subword of the segments, in order, up to `most` a segment."""
        torch, network = imported("torch"), self.network
        longest = min(most + self.tokenizer.num_special_tokens_to_add(), LONGEST_SEGMENT)
        longest = min(longest, self.tokenizer.model_max_length)
        encoded = self.tokenizer(
            list(segments), truncation=True, max_length=longest, return_special_tokens_mask=True
        )
        ids, special = encoded["input_ids"], encoded["special_tokens_mask"]
        found = {}
        for batch in _batches([len(row) for row in ids]):
            rows = [torch.tensor(ids[i]) for i in batch]
            pad = torch.nn.utils.rnn.pad_sequence
            padded = pad(rows, True, self.tokenizer.pad_token_id or 0).to(network.device)
            mask = pad([torch.ones_like(row) for row in rows], True).to(network.device)
            with torch.inference_mode():
                output = network(input_ids=padded, attention_mask=mask, output_hidden_states=True)
            for i, states in zip(batch, output.hidden_states[self.layer].float().cpu().numpy(), strict=True):
                found[i] = states[: len(ids[i])][np.logical_not(special[i])]
        return np.concatenate([found[i] for i in range(len(ids))])

    def cached(self, measure: Callable[..., Floats], text: Sequence[str], *settings: int) -> Floats:
        """`measure(self, text, *settings)`, kept on disk, so that no text goes through a model twice."""
        key = [self._present_version, self.layer, self.exact, measure.__name__, list(text), settings, _CODE]
        path = xlbench.cache_dir() / "models" / f"{xlbench.digest(key)}.npy"
        try:
            return np.asarray(np.load(path))
        except (OSError, ValueError, EOFError):
            values = measure(self, text, *settings)
        np.save(content := io.BytesIO(), values)
        xlbench.write_atomically(path, content.getvalue())
        return values

    @cached_property
    def tokenizer(self) -> Any:
        return self._load(_tokenizer)

    @cached_property
    def network(self) -> Any:
        return self._load(self._cut_network)

    def _cut_network(self, transformers: Any, place: str) -> Any:
        torch = imported("torch")
        config = transformers.AutoConfig.from_pretrained(place, trust_remote_code=False)
        if self.layer > config.num_hidden_layers:
            raise InputError(
                f"{self.model} has layers 0 to {config.num_hidden_layers}. Set layer to one of them."
            )
        config.num_hidden_layers = max(self.layer, 1)
        device = torch.accelerator.current_accelerator(check_available=True) or "cpu"
        halved = not self.exact and device == "cpu" and _has_bfloat16(torch)
        network, loading = transformers.AutoModel.from_pretrained(
            place,
            config=config,
            dtype=torch.bfloat16 if halved else torch.float32,
            output_loading_info=True,
            trust_remote_code=False,
        )
        if random := sorted(key for key in loading["missing_keys"] if "pooler" not in key):
            raise InputError(f"{self.model} has no weights for {xlbench.listed(random, 3)}.")
        return (network.get_encoder() if config.is_encoder_decoder else network).to(device).eval()

    def _load(self, load: Callable[[Any, str], Any]) -> Any:
        """From this machine if it can be, so that no run waits for the hub or sees the weights change."""
        transformers = imported("transformers")
        transformers.logging.set_verbosity_error()  # it would list the weights of every layer that we cut
        if not sys.stderr.isatty():
            transformers.logging.disable_progress_bar()
        if self._own_folder.is_dir():
            try:
                return load(transformers, str(self._own_folder))
            except (OSError, ValueError) as error:
                raise InputError(f"{self.model} is not a usable model: {_first_line(error)}") from None
        if snapshot := self._snapshot():
            try:
                return load(transformers, str(snapshot))
            except OSError:
                pass  # some of its files have not been downloaded
        try:
            xlbench.require_online(os.environ.get("HF_ENDPOINT", "https://huggingface.co"))
            return load(transformers, self.model)
        except (Unavailable, OSError) as error:
            reason = (
                "XLBENCH_OFFLINE forbids the hub" if isinstance(error, Unavailable) else _first_line(error)
            )
            raise Unavailable(
                f"needs the model {self.model}, which is no folder and is not downloaded ({reason}). "
                f"Run `hf download {self.model}` where there is a network, or give a model's folder."
            ) from None

    def _snapshot(self) -> Path | None:
        try:
            config = imported("huggingface_hub").try_to_load_from_cache(self.model, "config.json")
        except ValueError:
            raise InputError(
                f"model {self.model!r} is not a folder or a name on the Hugging Face hub."
            ) from None
        return Path(config).parent if isinstance(config, str) else None

    @cached_property
    def _present_version(self) -> str:
        if self.version() is None:
            _ = self.tokenizer  # downloads it
        return str(self.version())


def _tokenizer(transformers: Any, place: str) -> Any:
    tokenizer = transformers.AutoTokenizer.from_pretrained(place, trust_remote_code=False)
    if (
        len(tokenizer) <= len(tokenizer.all_special_ids) + 1
    ):  # transformers makes one up if its files are missing
        raise OSError("it has no tokenizer files.")
    return tokenizer


def _has_bfloat16(torch: Any) -> bool:
    capabilities: dict[str, object] = getattr(torch.cpu, "get_capabilities", dict)()
    return bool(capabilities.get("avx512_bf16") or capabilities.get("amx_bf16"))


def _batches(lengths: Sequence[int]) -> Iterable[list[int]]:
    """Positions of segments of like length, since padding costs as much as text."""
    batch: list[int] = []
    for i in sorted(range(len(lengths)), key=lambda i: -lengths[i]):
        if batch and (lengths[i] < 0.7 * lengths[batch[0]] or (len(batch) + 1) * lengths[batch[0]] > BATCH):
            yield batch
            batch = []
        batch.append(i)
    yield batch


def _first_line(error: Exception) -> str:
    return str(error).strip().split("\n")[0]


_CODE = 1  # raise it when a measure changes, so that cached values are not reused
