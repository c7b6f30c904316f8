"""The checks of the engine, on tiny models that are generated for the purpose."""

import asyncio
import json
from dataclasses import replace
from typing import Any

from wolfdesk.doctor.context import CheckContext
from wolfdesk.doctor.findings import CheckStatus, DoctorWording, Finding
from wolfdesk.inference.backend import Backend, Generation, Prompt, Sampling
from wolfdesk.inference.checks.cache_consistency import Agreement, compare
from wolfdesk.inference.checks.tiny_models import WINDOW, write_model
from wolfdesk.inference.models.catalogue import Entry
from wolfdesk.inference.pool import Switches

FULL_PRECISION = 0.03
HALF_PRECISION = 0.5
"""The drift allowed in tiny models, as a share of the drift that a mixed-up cache causes.

Rounding gives up to 0.0007% in float32 and 15% in bfloat16, and a batch that is one position out gives 8.8%
or more. Half precision can hide such a fault, so each model also runs in float32.
`benchmarks/doctor_margins.py` measures these figures.
"""
_PRECISIONS = (("float32", None, FULL_PRECISION), ("4-bit", 4, HALF_PRECISION))

# Attention heads of a realistic size. With smaller ones, Metal would not use the kernels of real models.
_HEADS = {"head_dim": 64}
_EXPERTS = {"enable_moe_block": True, "num_experts": 4, "top_k_experts": 4, "moe_intermediate_size": 32}
"""Every expert is always active, since harmless rounding could change which ones the router picks."""
KINDS: dict[str, tuple[str, dict[str, Any]]] = {
    "growing": ("llama", _HEADS),
    "sliding": ("gemma4", _HEADS | _EXPERTS | {"global_head_dim": 128}),
    "recurrent": ("qwen3_5", _HEADS | {"linear_key_head_dim": 128, "linear_value_head_dim": 128}),
    "gemma2": ("gemma2", _HEADS),
    "unbatched": ("llama", _HEADS | {"rope_scaling": {"type": "dynamic", "factor": 2.0}}),
}
_NAMES = ("イブ", "イザベラ", "Bob")
_VOTE = {
    "type": "object",
    "properties": {"reason": {"type": "string"}, "target": {"enum": _NAMES}},
    "required": ["reason", "target"],
    "additionalProperties": False,
}


async def cache(kind: str, ctx: CheckContext) -> Finding:
    """Check one kind of cache in float32, and in 4 bits over bfloat16 like the catalogue's models."""
    findings = {}
    for name, bits, tolerance in _PRECISIONS:
        agreement = await compare(ctx.pool, await _load_tiny(ctx, kind, bits), 2 * WINDOW)
        findings[name] = agreement_finding(ctx.say, agreement, tolerance, name)
    worst = next((each for each in findings.values() if each.advice), findings["float32"])
    return replace(
        worst,
        text="\n".join(each.text for each in findings.values()),
        figures={name: each.figures for name, each in findings.items()},
    )


def agreement_finding(say: DoctorWording, agreement: Agreement, tolerance: float, precision: str) -> Finding:
    key = "drifts" if agreement.share > tolerance else "agrees" if agreement.reused else "not_reused"
    status = CheckStatus.OK if key == "agrees" else CheckStatus.FAILED
    finding = say.finding(status, key, precision=precision, share=agreement.share, tolerance=tolerance)
    # JSON has no infinity.
    return replace(finding, figures={"share": min(agreement.share, 1e9), "tolerance": tolerance})


async def replies(ctx: CheckContext) -> Finding:
    """Check the sampler, and the batch in which replies are written. The cache checks only score options."""
    # Prompts and replies have unequal lengths, so rows are padded, and leave while the window slides.
    prompts = [Prompt("", "", "Vote. " * (1 + 3 * n), "doctor") for n in range(4)]
    asked = [Generation(p, Sampling(0.3), n, 2 * WINDOW + 2 * n, endless=True) for n, p in enumerate(prompts)]
    for kind in ("growing", "sliding", "recurrent", "gemma2"):
        backend, family, texts = await _load_tiny(ctx, kind, None), KINDS[kind][0], []
        for batching in (False, True):
            ctx.pool.switches = Switches(batching=batching)
            texts.append([reply.text for reply in await asyncio.gather(*map(backend.generate, asked))])
        count = sum(alone != batched for alone, batched in zip(*texts, strict=True))
        if count > 1:  # Rounding may change one close choice.
            return ctx.say.finding(
                CheckStatus.FAILED, "other_replies", count=count, total=len(asked), family=family
            )
        if (await backend.generate(replace(asked[0], seed=len(asked)))).text == texts[0][0]:
            return ctx.say.finding(CheckStatus.FAILED, "seed_ignored", family=family)
    return ctx.say.finding(CheckStatus.OK, "same_replies")


async def constraints(ctx: CheckContext) -> Finding:
    """Check schemas and grammars with both kinds of tokenizer. A random model obeys only if constrained."""
    prompt, sampling = Prompt("", "", "Vote.", "doctor"), Sampling(temperature=1.5)
    grammar = "start: " + " | ".join(f'"{name}"' for name in _NAMES)
    for kind in ("growing", "sliding"):
        backend = await _load_tiny(ctx, kind, None)
        for seed in range(2):
            vote = (await backend.generate(Generation(prompt, sampling, seed, 12, _VOTE))).text
            name = (await backend.generate(Generation(prompt, sampling, seed, 24, grammar=grammar))).text
            if not (_is_vote(vote) and name in _NAMES):
                return ctx.say.finding(CheckStatus.FAILED, "unconstrained", reply=ascii((vote, name)))
    return ctx.say.finding(CheckStatus.OK, "constrained")


async def _load_tiny(ctx: CheckContext, kind: str, bits: int | None) -> Backend:
    family, changes = KINDS[kind]
    if not (folder := ctx.scratch / f"{kind}-{bits}").exists():
        write_model(folder, family, bits, changes=changes, dtype="bfloat16" if bits else "float32")
    [loaded] = await ctx.pool.load([Entry(name=family, model=str(folder), context=1024)], seats=3)
    return loaded.backend


def _is_vote(text: str) -> bool:
    try:
        return json.loads(text)["target"] in _NAMES
    except (ValueError, LookupError, TypeError):
        return False
