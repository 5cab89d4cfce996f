from pipeline import paths


def export() -> None:
    """Fold the embedders into tables and write the network as ONNX."""
    from hanner.training import export as exporting

    exporting.export(paths.TRAINED, paths.MODEL)
