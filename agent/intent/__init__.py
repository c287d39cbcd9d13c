"""What a message asks for. Start at `deciding`. Only `model` uses a language model, and all works without one."""
