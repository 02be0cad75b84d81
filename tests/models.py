"""ONNX models whose weights are all the same."""

import numpy as np
import onnx


def model_file(path, inputs=48, outputs=5, weight=0.0, **about):
    helper = onnx.helper
    floats = onnx.TensorProto.FLOAT
    graph = helper.make_graph(
        [helper.make_node("MatMul", ["x", "w"], ["y"])],
        "test",
        [helper.make_tensor_value_info("x", floats, ["n", inputs])],
        [helper.make_tensor_value_info("y", floats, ["n", outputs])],
        [onnx.numpy_helper.from_array(np.full((inputs, outputs), weight, np.float32), "w")],
    )
    model = helper.make_model(graph, ir_version=8, opset_imports=[helper.make_opsetid("", 17)])
    helper.set_model_props(model, about)
    onnx.save(model, path)
    return path
