"""The tabs beside the stage: the conversation, the claims, Find, and the prompt behind a line."""
