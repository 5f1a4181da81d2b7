"""Makes a loaded model quicker on a CPU, by private parts of torch. Its results stay the same, but for rounding."""

import platform
from contextlib import suppress
from typing import Any

import torch

_USUAL_ROWS = 256


def tune(model: torch.nn.Module) -> None:
    is_x86 = platform.machine().lower() in ("x86_64", "amd64")
    for module in model.modules():
        if type(module).__name__ == "DisentangledSelfAttention" and getattr(module, "position_buckets", 0) > 0:
            module.register_forward_pre_hook(_only_near_positions, with_kwargs=True)
        elif is_x86 and type(module) is torch.nn.Linear:
            with suppress(AttributeError, RuntimeError):  # a build without oneDNN
                _use_onednn(module)


def _use_onednn(layer: torch.nn.Linear) -> None:
    """Uses oneDNN as torch.compile would. The usual kernels run at less than half this speed on AMD's processors."""
    weight = torch.ops.mkldnn._reorder_linear_weight(layer.weight.detach(), _USUAL_ROWS)
    bias = None if layer.bias is None else layer.bias.detach()

    def forward(given: torch.Tensor) -> Any:
        return torch.ops.mkldnn._linear_pointwise(given, weight, bias, "none", [], "")

    forward(torch.zeros(1, layer.in_features))
    layer.forward = forward  # type: ignore[method-assign, assignment]


def _only_near_positions(attention: Any, arguments: Any, keywords: dict[str, Any]) -> None:
    """DeBERTa scores all 512 relative positions, however short the text. Those out of its reach only take time."""
    if (positions := keywords.get("rel_embeddings")) is not None:
        middle = len(positions) // 2
        attention.pos_ebd_size = reach = min(arguments[0].size(1), middle)
        keywords["rel_embeddings"] = positions[middle - reach : middle + reach]
