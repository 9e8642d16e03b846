"""Whether the committed results are those of the code and data. As a script, it fails if they are not."""

from .project import Project


def stale_stages(project: Project) -> list[str]:
    """By DVC's hashes, so another processor's rounding has no say. Outputs that git ignores are not counted."""
    from dvc.repo import Repo

    def counts(change: object) -> bool:
        if not isinstance(change, dict) or "changed outs" not in change:
            return True
        return any(project.git("check-ignore", str(path), f"{path}/") is None for path in change["changed outs"])

    with Repo(str(project.root)) as repository:
        return [stage for stage, changes in repository.status().items() if any(map(counts, changes))]


if __name__ == "__main__":
    if stale := stale_stages(Project.to_change()):
        raise SystemExit(f"stale: {', '.join(stale)}. Run `dvc repro`, and commit results/ with dvc.lock")
