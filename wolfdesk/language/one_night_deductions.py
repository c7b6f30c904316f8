"""Another name for `DeductionWording`, which words both rule families."""

from wolfdesk.language.deductions import DeductionWording

OneNightWording = DeductionWording
