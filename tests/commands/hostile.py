"""Words that a shell or sbatch would take for something else."""

import random

PIECES = [
    *" \t'\"\\$`!#&;|<>(){}[]*?~%=:,-",
    *["a", "海", "$HOME", "$(touch broken)", "`touch broken`", "; touch broken", "%s", "''"],
    *["hetjob", "PackJob", "--nodes=9", "\x1b", "\x7f"],
]
LINE_BREAKS = ["\n", "\r", "\r\n", "\\\n", "\n#SBATCH --nodes=9\n", "\n#PBS -N broken\n"]


def words(seed, count, pieces):
    choose = random.Random(seed)
    return ["".join(choose.choices(pieces, k=choose.randint(1, 6))) for _ in range(count)]
