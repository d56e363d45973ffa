"""The settings that every vendor has."""

from prefixlint.model.terms import Setting

MODEL = Setting("model", "model_changed", (("model",),), routing=True)
OUTPUT_SCHEMA = Setting(
    "output schema",
    "text_format_changed",
    (("response_format",), ("text", "format"), ("text_format",), ("output_config", "format")),
)
