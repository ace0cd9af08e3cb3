"""Everyone's codes in memory, with an index for each matcher."""

from collections.abc import Mapping, Sequence

from iris_desktop.matching.fusion import Extent, Face, Policy, Verdict, fuse
from iris_desktop.matching.index import Index
from iris_desktop.matching.matchers import IRIS, REGION, Codes
from iris_desktop.methods import kernels

VERSIONS = (IRIS.version, REGION.version)
STANDARD = Policy()
SKIMS_PER_COMPARISON = 9  # templates skimmed in the time that one is compared in full
# What a station or a program is taken to need. It has the loops compiled from about 20,000 templates.
USUAL_SEARCHES = 150

type Entry = tuple[str, str, Mapping[str, bytes | None]]  # a sample's id, its person's, and its templates by version


class Register:
    """Not safe for threads by itself."""

    def __init__(self) -> None:
        self.irises, self.regions = Index(IRIS), Index(REGION)
        self._extent: Extent | None = None

    @property
    def extent(self) -> Extent:
        """Counted once after each change."""
        with_iris, with_region = self.irises.owners, self.regions.owners
        self._extent = self._extent or Extent(
            people=len(with_iris | with_region),
            iris_templates=len(self.irises),
            with_iris=len(with_iris),
            with_region=len(with_region),
        )
        return self._extent

    def add(self, entries: Sequence[Entry]) -> None:
        """A sample that is here already is replaced."""
        for sample, _, _ in entries:
            self.remove(sample)
        for add, version in ((self.irises.add, IRIS.version), (self.regions.add, REGION.version)):
            if rows := [(sample, person, code) for sample, person, made in entries if (code := made.get(version))]:
                add(*zip(*rows, strict=True))

    def remove(self, sample: str) -> None:
        self._extent = None
        self.irises.remove(sample)
        self.regions.remove(sample)

    def samples_of(self, person: str) -> list[Codes]:
        irises, regions = self.irises.codes_of(person), self.regions.codes_of(person)
        return [Codes(irises.get(sample), regions.get(sample)) for sample in dict.fromkeys([*irises, *regions])]

    def warm_up(self, searches: int = USUAL_SEARCHES) -> None:
        """Spends a second now, if this many searches would win it back."""
        templates = len(self.irises)
        kernels.prepare_for(searches * (min(templates, IRIS.short_list) + templates // SKIMS_PER_COMPARISON))

    def search(self, face: Face, policy: Policy = STANDARD, iris_short_list: int | None = None) -> Verdict:
        irises = [self.irises.search(eye.iris, iris_short_list) for eye in face if eye.iris and len(self.irises)]
        regions = [self.regions.search(eye.region) for eye in face if eye.region and len(self.regions)]
        return fuse(face, irises, regions, self.samples_of, self.extent, policy)

    def mirror_images(self, face: Face) -> tuple[str, ...]:
        """Everyone whom this face's mirror image matches. A lone eye's region is left out: it mirrors the other eye."""
        flipped = [eye.mirrored() if len(face) > 1 else Codes(eye.iris).mirrored() for eye in face]
        return self.search([eye for eye in flipped if eye]).matched
