"""The modder's tools: check, test, replay, the editor types and the schemas."""
