"""The tabs beside the stage: the conversation and the claims."""
