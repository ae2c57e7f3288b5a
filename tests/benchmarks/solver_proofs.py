"""What SCIP alone closes within a second, the default route must prove in twice that plus 50 ms."""

import sys
from functools import partial

import _literature
import _tp
from _contest import ours, scip, warm_up
from _models import is_hit


def main():
    warm_up()
    papers = {name: (partial(_tp.instance, name), best) for name, best in _tp.BEST.items()}
    rows = []
    print(f"{'':16}{'SCIP s':>8}{'ours s':>8}{'allowed':>8}")
    for name, (make, best) in (papers | _literature.PROBLEMS).items():
        peer = scip(make(), 1)
        if peer is None or not peer.proved or peer.seconds > 1:
            continue
        own, allowed = ours(make()), 2 * peer.seconds + 0.05
        faults = {
            "missed": not is_hit(own.objective, best),
            "unproved": not own.proved,
            "slow": own.seconds > allowed,
            "(SCIP's value is wrong)": abs(peer.objective - best) > 1e-4 * max(1, abs(best)),
        }
        notes = [note for note, applies in faults.items() if applies]
        print(f"{name:16}{peer.seconds:8.3f}{own.seconds:8.3f}{allowed:8.3f}", *notes, flush=True)
        if not faults["(SCIP's value is wrong)"] or faults["missed"]:
            rows.append((not notes, peer.seconds, own.seconds))
    met, theirs, mine = map(sum, zip(*rows, strict=True))
    print(f"met on {met}/{len(rows)}; SCIP {theirs:.1f} s, ours {mine:.1f} s")
    return int(met < len(rows))


if __name__ == "__main__":
    sys.exit(main())
