"""DeBERTa-v3 in torch, frozen, with a low-rank adapter (Hu et al. 2021) and a head to train.

It mirrors `neural/deberta.py`, which runs what is trained here.
"""

import math
from collections.abc import Mapping
from typing import Any

import torch
from torch import Tensor, nn
from torch.nn import functional

from parasift.neural.deberta import MARKER_BIAS, MARKER_WEIGHT, WORD_EMBEDDINGS, position_rows
from parasift.neural.weights import DOWN, UP, Weights


def fastest_type(device: str) -> torch.dtype:
    """Products in bfloat16 are three times as fast where the processor has it, else far slower."""
    if device == "cpu":
        native = getattr(torch.cpu, "_is_avx512_bf16_supported", bool)()
    else:
        native = torch.cuda.is_bf16_supported(including_emulation=False)
    return torch.bfloat16 if native else torch.float32


class AdaptedNetwork(nn.Module):
    """Token ids, padded with 0, to logits for each. It trains `adapter`, and not `weights`.

    The layers below `lowest_layer`, or with no adapter, need no backward pass. Matrices are
    multiplied in the type `products`; the adapter, norms and sums stay in single precision.
    """

    def __init__(
        self,
        config: Mapping[str, Any],
        weights: Weights,
        adapter: Weights,
        device: str,
        products: torch.dtype,
        lowest_layer: int = 0,
    ) -> None:
        super().__init__()
        self._config = config
        self._frozen = {name: torch.tensor(array, device=device) for name, array in weights.items()}
        self._fast = products
        for name in weights:
            if name.endswith(("_proj.weight", "_proj.bias", "dense.weight", "dense.bias")):
                self._frozen[name] = self._frozen[name].to(self._fast)
        self._rows = torch.tensor(position_rows(config), device=device)
        self._trained = {
            name: nn.Parameter(torch.tensor(adapter[name], device=device))
            for name in sorted(adapter)
        }
        fixed = tuple(f"deberta.encoder.layer.{index}." for index in range(lowest_layer))
        for name, parameter in self._trained.items():
            parameter.requires_grad_(not name.startswith(fixed))
        learning = [each for each in self._trained.values() if each.requires_grad]
        self.adapter_parameters = nn.ParameterList(learning)
        table = self._frozen["deberta.encoder.rel_embeddings.weight"]
        self._positions = self._norm(table, "deberta.encoder.LayerNorm").to(self._fast)
        self._projected_positions = {
            name.removesuffix(".weight"): self._frozen_dense(
                self._positions, name.removesuffix(".weight")
            )
            for name in weights
            if name.endswith(("key_proj.weight", "query_proj.weight"))
        }

    def adapter(self) -> Weights:
        """What was trained, as `MergedWeights` takes it."""
        return {name: each.detach().cpu().numpy().copy() for name, each in self._trained.items()}

    def forward(self, ids: Tensor) -> Tensor:
        length = ids.shape[1]
        padding = torch.where(ids == 0, -1e9, 0.0)[:, None, None, :].to(self._fast)
        hidden = self._norm(self._frozen[WORD_EMBEDDINGS][ids], "deberta.embeddings.LayerNorm")
        reach = len(self._rows) // 2
        distances = torch.arange(1 - length, length + 1, device=ids.device)
        rows = self._rows[torch.stack([-distances, distances]).clamp(-reach, reach) + reach]
        for index in range(self._config["num_hidden_layers"]):
            name = f"deberta.encoder.layer.{index}"
            context = self._attention(hidden, rows, padding, f"{name}.attention.self")
            hidden = self._residual(hidden, context, f"{name}.attention.output")
            wide = functional.gelu(self._dense(hidden, f"{name}.intermediate.dense"))
            hidden = self._residual(hidden, wide, f"{name}.output")
        pooled = functional.gelu(self._dense(hidden, "pooler.dense").float())
        head = self._trained[MARKER_WEIGHT], self._trained[MARKER_BIAS]
        return functional.linear(pooled, *head)

    def _attention(self, hidden: Tensor, rows: Tensor, padding: Tensor, name: str) -> Tensor:
        heads = self._config["num_attention_heads"]
        hidden = hidden.to(self._fast)

        def by_head(vectors: Tensor) -> Tensor:
            return vectors.view(*vectors.shape[:2], heads, -1).transpose(1, 2)

        def positions(wanted: Tensor, part: str) -> Tensor:
            layer = f"{name}.{part}_proj"
            frozen = self._projected_positions[layer][wanted]
            return by_head(self._adapted(frozen, self._positions[wanted], layer)[None]) * scale

        query, key, value = (
            by_head(self._dense(hidden, f"{name}.{part}_proj"))
            for part in ("query", "key", "value")
        )
        scale = 1 / math.sqrt(3 * query.shape[-1])
        to_position = _by_token(query @ positions(rows[0], "key").mT)
        from_position = _by_token(key @ positions(rows[1], "query").mT).mT
        # With a bias to learn, torch's own attention falls back to single precision.
        scores = (query * scale) @ key.mT + to_position + from_position + padding
        return (scores.softmax(-1) @ value).transpose(1, 2).flatten(2)

    def _residual(self, skipped: Tensor, hidden: Tensor, name: str) -> Tensor:
        return self._norm(self._dense(hidden, f"{name}.dense") + skipped, f"{name}.LayerNorm")

    def _dense(self, hidden: Tensor, name: str) -> Tensor:
        flat = hidden.reshape(-1, hidden.shape[-1]).to(self._fast)
        output = self._adapted(self._frozen_dense(flat, name), flat, name)
        return output.view(*hidden.shape[:-1], -1)

    def _frozen_dense(self, flat: Tensor, name: str) -> Tensor:
        return functional.linear(flat, self._frozen[f"{name}.weight"], self._frozen[f"{name}.bias"])

    def _adapted(self, frozen_output: Tensor, flat: Tensor, name: str) -> Tensor:
        if name + DOWN in self._trained:
            down, up = (self._trained[name + part].to(self._fast) for part in (DOWN, UP))
            frozen_output.addmm_(flat @ down.T, up.T)
        return frozen_output

    def _norm(self, hidden: Tensor, name: str) -> Tensor:
        gain, bias = self._frozen[f"{name}.weight"], self._frozen[f"{name}.bias"]
        return functional.layer_norm(hidden, gain.shape, gain, bias, self._config["layer_norm_eps"])


def _by_token(by_distance: Tensor) -> Tensor:
    """From each token against 2L distances to each against each, as `_Deberta.relative` does."""
    length = by_distance.shape[-2]
    slid = by_distance.flatten(-2)[..., length - 1 : -1]
    return slid.reshape(*slid.shape[:-1], length, 2 * length - 1)[..., :length]
