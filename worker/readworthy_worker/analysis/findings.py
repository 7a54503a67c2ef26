"""What an analysis returns."""

from dataclasses import dataclass, field


@dataclass(slots=True)
class Example:
    site: str
    thread_id: str
    comment_id: str
    excerpt: str


@dataclass(slots=True)
class Finding:
    """One feature's association with one score or contrast, in standard deviations, at equal length."""

    target: str
    family: str
    feature: str
    beta: float
    p: float
    q: float
    se: float
    low: float  # with `high`, a 95% interval that ignores how many features were tried
    high: float
    comments: int
    threads: int
    share: float
    significant: bool
    proxy: bool
    label: str
    sentence: str = ""
    echo: bool = False  # stronger findings mostly explain it, as "oil" explains "the oil"
    examples: list[Example] = field(default_factory=list)

    @property
    def is_commonplace(self) -> bool:
        """Like "the" or "entity", it is in most comments, and says little more than that they are not short."""
        return self.family != "pos" and self.share > 0.5


@dataclass(slots=True)
class Coverage:
    """How much evidence there was for one score or contrast."""

    target: str
    title: str
    comments: int
    threads: int
    features: int = 0
    found: int = 0
    proxy: bool = False
    note: str = ""


@dataclass(slots=True)
class Analysis:
    """Every tested feature, by target and then with the strongest evidence first."""

    findings: list[Finding]
    coverage: list[Coverage]

    @property
    def significant(self) -> list[Finding]:
        return [finding for finding in self.findings if finding.significant]

    def headlines(self, target: str, limit: int = 10) -> list[Finding]:
        """The findings most worth a reader's time: no echoes, and words that most comments have come last."""
        found = [finding for finding in self.significant if finding.target == target and not finding.echo]
        return sorted(found, key=lambda finding: finding.is_commonplace)[:limit]
