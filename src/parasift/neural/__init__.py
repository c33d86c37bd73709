"""The encoder runtime: a publisher's weights, run on ONNX Runtime."""
