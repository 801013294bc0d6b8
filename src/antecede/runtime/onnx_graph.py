"""A small way to write ONNX graphs, with the int8 product that all our encoders use."""

import os
from pathlib import Path
from typing import Any

import numpy as np
from numpy.typing import NDArray

from antecede.runtime.checkpoint import Floats

# Without VNNI, x86 adds pairs of 8-bit products in 16 bits. Weights within ±64 cannot overflow.
_WEIGHT_RANGE = 64
_WEIGHTS, _LARGE, _ALIGNMENT = "weights.bin", 1024, 64
_RUNTIME_OPERATORS = {
    "DynamicQuantizeMatMul",
    "Gelu",
    "FusedMatMul",
    "MultiHeadAttention",
}


def quantise(matrix: Floats) -> tuple[NDArray[np.int8], Floats]:
    """Round an [inputs, outputs] matrix to integers, with one scale for each output."""
    scales = np.maximum(np.abs(matrix).max(axis=0), 1e-12) / _WEIGHT_RANGE
    return np.ascontiguousarray(np.rint(matrix / scales), dtype=np.int8), scales


def smoothing_for(ranges: Floats) -> Floats:
    """A few inputs are far larger than the rest, so they are divided by these, and the weights
    multiplied (SmoothQuant; Xiao et al., 2023).
    """
    return np.asarray(np.sqrt(np.maximum(ranges, np.median(ranges))))


class Graph:
    """Collects nodes. An operand is the name of an earlier value, or an array to embed."""

    def __init__(self) -> None:
        import onnx

        self._onnx = onnx
        self._model = onnx.helper.make_model(
            onnx.helper.make_graph([], "antecede", [], []),
            ir_version=9,
            opset_imports=[
                onnx.helper.make_opsetid("", 17),
                onnx.helper.make_opsetid("com.microsoft", 1),
            ],
        )
        self._graph = self._model.graph

    def input(self, name: str, dtype: type, shape: list[int | None]) -> str:
        kind = self._onnx.helper.np_dtype_to_tensor_dtype(np.dtype(dtype))
        self._graph.input.append(self._onnx.helper.make_tensor_value_info(name, kind, shape))
        return name

    def output(self, value: str) -> None:
        kind = self._onnx.TensorProto.FLOAT
        self._graph.output.append(self._onnx.helper.make_tensor_value_info(value, kind, None))

    def constant(self, array: NDArray[Any]) -> str:
        name = f"c{len(self._graph.initializer)}"
        self._graph.initializer.append(self._onnx.numpy_helper.from_array(array, name))
        return name

    def node(self, operator: str, *operands: str | NDArray[Any], **attributes: Any) -> str:
        names = [o if isinstance(o, str) else self.constant(o) for o in operands]
        result = f"v{len(self._graph.node)}"
        domain = "com.microsoft" if operator in _RUNTIME_OPERATORS else None
        self._graph.node.append(
            self._onnx.helper.make_node(
                operator, names, [result], name=result, domain=domain, **attributes
            )
        )
        return result

    def split(self, value: str, count: int) -> list[str]:
        """Into equal parts along the last axis."""
        parts = [self.node("Split", value, axis=-1)]
        parts += (f"{parts[0]}.{number}" for number in range(1, count))
        self._graph.node[-1].output.extend(parts[1:])
        return parts

    def int8_product(self, value: str, matrix: Floats, bias: Floats | None = None) -> str:
        extra: tuple[str | Floats, ...] = () if bias is None else ("", bias)
        return self.node("DynamicQuantizeMatMul", value, *quantise(matrix), *extra)

    def to_bytes(self) -> bytes:
        return bytes(self._model.SerializeToString())

    def save(self, path: Path) -> None:
        """Write the graph, with its weights in a file beside it that the runtime can map."""
        # onnx's own way looks for that name in the working folder, and lets only its owner read.
        with path.with_name(_WEIGHTS).open("wb") as weights:
            for tensor in self._graph.initializer:
                if (size := len(data := tensor.raw_data)) >= _LARGE:
                    weights.write(bytes(-weights.tell() % _ALIGNMENT))
                    place = (_WEIGHTS, weights.tell(), size)
                    self._onnx.external_data_helper.set_external_data(tensor, *place)
                    weights.write(data)
                    tensor.ClearField("raw_data")
        path.write_bytes(self.to_bytes())


def _runtime() -> Any:
    os.environ.setdefault("ORT_DISABLE_TELEMETRY", "1")  # It is read on import.
    import onnxruntime

    return onnxruntime


def open_session(model: bytes | Path, threads: int) -> Any:
    """Start ONNX Runtime on a graph."""
    onnxruntime = _runtime()
    options = onnxruntime.SessionOptions()
    options.intra_op_num_threads = threads
    options.enable_mem_pattern = False  # Every input has its own length.
    options.enable_cpu_mem_arena = isinstance(model, Path)
    options.add_session_config_entry("session.force_spinning_stop", "1")
    return onnxruntime.InferenceSession(model, options, providers=["CPUExecutionProvider"])
