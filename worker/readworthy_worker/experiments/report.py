"""What the experiments return."""

from dataclasses import dataclass, field


@dataclass(slots=True)
class Figure:
    """A measured value with its 95% bootstrap interval, and the paper's value on its own data if it gives one."""

    value: float
    low: float
    high: float
    published: float | None = None


@dataclass(slots=True)
class Table:
    name: str
    title: str
    rows: dict[str, dict[str, Figure]] = field(default_factory=dict)  # by row, then column; undefined cells are absent
    notes: list[str] = field(default_factory=list)  # sample sizes, and whatever was relaxed, sampled or skipped

    @property
    def columns(self) -> list[str]:
        return list(dict.fromkeys(column for cells in self.rows.values() for column in cells))

    def add(self, row: str, column: str, figure: Figure | None, published: float | None = None) -> None:
        if figure:
            self.rows.setdefault(row, {})[column] = Figure(figure.value, figure.low, figure.high, published)


@dataclass(slots=True)
class Report:
    tables: list[Table]
    notes: list[str]

    def table(self, name: str) -> Table:
        return {table.name: table for table in self.tables}[name]
