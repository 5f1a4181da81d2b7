"""Make a loaded model quicker on a CPU. Its results stay the same, but for rounding."""

import platform
from functools import partial
from typing import Any

import torch


def tune(model: torch.nn.Module) -> None:
    # torch's usual kernels run at half speed on AMD's processors.
    has_onednn = platform.machine().lower() in ("x86_64", "amd64") and torch.backends.mkldnn.is_available()  # type: ignore[no-untyped-call]
    for module in model.modules():
        if type(module).__name__ == "DisentangledSelfAttention" and getattr(module, "position_buckets", 0) > 0:
            module.register_forward_pre_hook(_only_near_positions, with_kwargs=True)
        elif has_onednn and type(module) is torch.nn.Linear and module.bias is not None:
            weight, bias = (one.detach().to_mkldnn() for one in (module.weight, module.bias))
            module.forward = partial(_linear, weight, bias)  # type: ignore[method-assign]


def _linear(weight: torch.Tensor, bias: torch.Tensor, given: torch.Tensor) -> torch.Tensor:
    return torch.nn.functional.linear(given.to_mkldnn(), weight, bias).to_dense()


def _only_near_positions(attention: Any, arguments: Any, keywords: dict[str, Any]) -> None:
    """DeBERTa scores all 512 relative positions, however short the text. Those out of its reach only take time."""
    if (positions := keywords.get("rel_embeddings")) is not None:
        middle = len(positions) // 2
        attention.pos_ebd_size = reach = min(arguments[0].size(1), middle)
        keywords["rel_embeddings"] = positions[middle - reach : middle + reach]
