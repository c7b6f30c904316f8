"""A further role costs a definition, its words and its playbooks.

The test adds four to a copy of the program, and changes nothing else. `further_role_games.py` plays them.
"""

import os
import shutil
import subprocess
import sys
from pathlib import Path

from wolfdesk.language.phrases import LANGUAGES
from wolfdesk.paths import ASSETS

FURTHER = {
    "elder": ("長老", "Definition(survives_attack=True)"),
    "lycan": ("濡れ衣", "Definition(species=Species.WEREWOLF, revenge=Revenge.TAKE_ALONG)"),
    "sorcerer": ("妖術師", "Definition(Winner.WEREWOLVES, power=Power.DIVINE)"),
    "alpha": ("首領", "Definition(Winner.WEREWOLVES, power=Power.ATTACK, revenge=Revenge.SHOOT)"),
}
WORDS = """
[{role}]
name = "{name}"
pattern = '{name}'
if_absent = ""
rule = "RULE OF {role}"
card = "CARD OF {role}"
"""


def test_roles_made_of_existing_effects_are_played_to_the_end(tmp_path):
    root = ASSETS.parent
    for folder in ("wolfdesk", "assets"):
        shutil.copytree(root / folder, tmp_path / folder)
    shutil.copy(root / "models.toml", tmp_path)
    roles = tmp_path / "wolfdesk" / "game" / "roles.py"
    lines = "".join(f'    {role.upper()} = "{role}", {rules}\n' for role, (_, rules) in FURTHER.items())
    roles.write_text(roles.read_text().replace("\n    def __new__", f"{lines}\n    def __new__"))
    for language in LANGUAGES:
        for role, (japanese, _) in FURTHER.items():
            with (tmp_path / "assets" / "phrases" / language / "roles.toml").open("a") as words:
                words.write(WORDS.format(role=role, name=japanese if language == "ja" else role))
            playbook = tmp_path / "assets" / "playbooks" / language / f"{role}.md"
            playbook.write_text(f"## always\n- ADVICE FOR {role}\n")
    script = Path(__file__).with_name("further_role_games.py")
    paths = {"PYTHONPATH": os.pathsep.join(map(str, (tmp_path, root)))}
    done = subprocess.run(
        [sys.executable, script],
        cwd=tmp_path,
        env=os.environ | paths,
        capture_output=True,
        text=True,
        check=False,
    )
    assert done.returncode == 0, done.stderr
    assert done.stdout.split() == list(FURTHER)
