"""The gallery: search, edit, delete, and each person's samples."""

from collections.abc import Callable, Collection, Sequence
from functools import partial
from pathlib import Path

from PySide6.QtGui import QShowEvent
from PySide6.QtWidgets import QMessageBox, QPushButton, QTabWidget

from iris_desktop.capture.pictures import decode_picture
from iris_desktop.debugging.inspection import Slide
from iris_desktop.errors import IrisError
from iris_desktop.gallery.records import Person, Receipt, Sample
from iris_desktop.reporting.days import local_day
from iris_desktop.reporting.personal_data import export_person
from iris_desktop.ui.dialogs import deletion, pickers
from iris_desktop.ui.dialogs.guest_import import ImportDialog
from iris_desktop.ui.dialogs.person_picker import PersonList
from iris_desktop.ui.pages.attendance import AttendancePage
from iris_desktop.ui.pages.event_log import LogPage
from iris_desktop.ui.station_client import StationClient
from iris_desktop.ui.widgets.basic import STRETCH, button, card, column, holding, label, row, tell
from iris_desktop.ui.widgets.details_form import DetailsForm
from iris_desktop.ui.widgets.renew_button import RenewButton
from iris_desktop.ui.widgets.samples_strip import SamplesStrip
from iris_desktop.workflows.enrolled_twice import merge_people
from iris_desktop.workflows.expected import import_guests
from iris_desktop.workflows.expiry import delete_long_expired
from iris_desktop.workflows.guest_list import Guest
from iris_desktop.workflows.latest import Latest
from iris_desktop.workflows.people import delete_people, may_remove_samples, remove_samples, update_person


def _consent(person: Person) -> str:
    if person.expected:
        return "Expected, and not enrolled yet."
    if not person.consent:
        return "No consent is recorded."
    return f"Agreed on {local_day(person.enrolled)}: “{person.consent}”"


def _summary(person: Person) -> str:
    """Enough to tell apart two people of one name."""
    reference = f"ID {person.reference}" if person.reference else "no ID"
    expiry = f"valid until {person.expires}" if person.expires else "no expiry"
    return f"{person.name} ({reference}, enrolled {local_day(person.enrolled)}, {expiry})"


class PeoplePage(QTabWidget):
    def __init__(
        self, client: StationClient, capture: Callable[[Person, bool], None], inspect: Callable[[list[Slide]], None]
    ) -> None:
        """`capture` takes a person, and whether the new samples replace theirs."""
        super().__init__()
        self._client, self._inspect, self._edit = client, inspect, client.edit_gallery
        self.person: Person | None = None
        self._samples = Latest[list[Sample]](client.jobs)
        self.list, self.form, self.strip = PersonList(detailed=True), DetailsForm(), SamplesStrip()
        self.log, self.attendance = LogPage(client), AttendancePage(client)
        self.tally, self.consent = label(role="muted"), label(role="muted", wrap=True)
        self.merge, self.delete = button("Merge…", self._merge), button("Delete…", self._delete)
        self.remove, self.look = button("Remove", self._remove_samples), button("Inspect", self._open_samples)
        self.save, self.renew = button("Save changes", self._save, primary=True), RenewButton(client, named=False)

        def capturing(text: str, replacing: bool, primary: bool = False) -> QPushButton:
            return button(text, lambda: capture(self.person, replacing) if self.person else None, primary)

        self.enrol = capturing("Enrol now", False, primary=True)
        self._sample_actions = holding(
            row(capturing("Add samples", False), capturing("Enrol again", True), self.look, self.remove)
        )
        self.details = card(
            "Person",
            self.form,
            row(self.save, button("Export data…", self._export), STRETCH),
            self.renew,
            self.consent,
            (self.strip, 1),
            self.enrol,
            self._sample_actions,
        )
        upkeep = button("Import…", self._import), button("Delete expired…", self._delete_expired)
        listing = column((self.list, 1), self.tally, row(*upkeep, STRETCH, self.merge, self.delete))
        self.addTab(holding(row((listing, 3), (self.details, 2)), margin=6), "People")
        self.addTab(self.attendance, "Attendance")
        self.addTab(self.log, "Event log")
        self.setAccessibleName("People and log")
        self.list.changed.connect(self._show_selection)
        self.form.edited.connect(self._enable_saving)
        self.form.submitted.connect(self._save)
        self.strip.itemSelectionChanged.connect(self._enable_sample_actions)
        self.strip.itemDoubleClicked.connect(self._open_samples)
        client.gallery_changed.connect(self._reload)
        client.jobs.finished.connect(self._show_samples)

    def showEvent(self, event: QShowEvent) -> None:
        self._reload()

    def _reload(self) -> None:
        if self.isVisible():
            cache = self._client.cache
            self.list.flagged = set(cache.unreadable.values()) if cache else set()
            if cache:
                self.list.evidence_for = cache.evidence_for
            self.list.set_people(list(cache.people.values()) if cache else [])

    def _show_selection(self) -> None:
        chosen = self.list.table.selected()
        person = chosen[0] if len(chosen) == 1 else None
        self.tally.setText(f"{len(self.list.table.items):,} shown" + (f", {len(chosen):,} selected" if chosen else ""))
        self.merge.setEnabled(len(chosen) == 2)
        self.delete.setEnabled(bool(chosen))
        if person is None or person != self.person:  # a change to someone else must not undo what is being typed
            self._show_person(person)
        if person:
            self._samples.ask(person, lambda: self._client.need_cache().gallery.samples(person.id))

    def _show_person(self, person: Person | None) -> None:
        self.person = person
        self.details.setEnabled(person is not None)
        self.form.show_person(person)
        self._enable_saving()
        self.consent.setText(_consent(person) if person else "")
        self.renew.offer(person)
        expected = person is not None and person.expected
        self.enrol.setVisible(expected)
        self._sample_actions.setVisible(not expected)
        self.strip.show_samples([])
        self._enable_sample_actions()

    def _enable_saving(self) -> None:
        """The button lights up while there is something to save, and goes out once that is saved."""
        self.save.setEnabled(self.person is not None and self.form.applied_to(self.person) != self.person)

    def _show_samples(self) -> None:
        try:
            samples = self._samples.take(self.person)
        except IrisError as error:
            self._client.failed.emit(str(error))
            return
        if samples is not None and samples != self.strip.samples:
            self.strip.show_samples(samples)

    def _enable_sample_actions(self) -> None:
        chosen = len(self.strip.selectedIndexes())
        self.look.setEnabled(chosen > 0)
        self.remove.setEnabled(may_remove_samples(chosen, self.strip.count()))

    def _import(self) -> None:
        def add(guests: Sequence[Guest]) -> None:
            self._edit(
                lambda cache: import_guests(cache.gallery, guests, self._client.jobs.progress),
                lambda imported: self._report(f"{imported}\n\nTo enrol one of them, click Expected… in Enrol."),
            )

        if path := pickers.existing_file(self, "A list with the headings Name, ID and Expiry", pickers.SHEETS):
            ImportDialog(self, self._client.jobs, Path(path), add)

    def _export(self) -> None:
        person = self.person
        if person and (path := pickers.new_file(self, "Export this person's data", f"person-{person.id[:8]}.zip")):
            self._edit(
                lambda cache: export_person(cache.gallery, person, path),
                lambda _: self._report(
                    f"{person.name}'s details, samples and events are in {path}. It is not encrypted."
                ),
            )

    def _report(self, outcome: str) -> None:
        if self.isVisible():  # not on a kiosk that has locked meanwhile
            tell(self, outcome)

    def _save(self) -> None:
        if self.person:
            self._edit(partial(update_person, shown=self.person, edited=self.form.applied_to(self.person)))

    def _merge(self) -> None:
        def keep(kept: Person, other: Person) -> None:
            self._edit(partial(merge_people, kept_id=kept.id, other_id=other.id))

        first, second = self.list.table.selected()
        question = (
            "Make one person of these two, with all their samples and events? Choose whose details to keep.\n\n"
            f"First: {_summary(first)}\nSecond: {_summary(second)}"
        )
        box = tell(self, question, "Keep the first", lambda: keep(first, second))
        other_way = box.addButton("Keep the second", QMessageBox.ButtonRole.DestructiveRole)
        other_way.clicked.connect(lambda: keep(second, first))

    def _delete(self) -> None:
        chosen = self.list.table.selected()
        who = chosen[0].name if len(chosen) == 1 else f"{len(chosen):,} people"
        ids = self._client.jobs.progress([person.id for person in chosen], len(chosen), "Deleting")
        delete = partial(self._edit, partial(delete_people, person_ids=ids), self._show_receipts)
        tell(self, f"Delete {who}, with all samples? {deletion.WARNING}", "Delete", delete)

    def _delete_expired(self) -> None:
        def delete(days: int, among: Collection[str]) -> None:
            progress = self._client.jobs.progress
            self._edit(lambda cache: delete_long_expired(cache.gallery, days, among, progress), self._show_receipts)

        if cache := self._client.cache:
            deletion.ask_long_expired(self, list(cache.people.values()), delete)

    def _show_receipts(self, receipts: Sequence[Receipt]) -> None:
        if receipts and self.isVisible():  # not on a kiosk that has locked meanwhile
            deletion.show_receipts(self, self._client.jobs, receipts)

    def _remove_samples(self) -> None:
        if self.person:
            ids = [sample.id for sample in self.strip.selected()]
            remove = partial(remove_samples, person_id=self.person.id, sample_ids=ids)
            tell(self, f"Remove {len(ids)} of the samples for good?", "Remove", lambda: self._edit(remove))

    def _open_samples(self) -> None:
        self._inspect(
            [
                Slide("Gallery sample", f"sample-{one.id[:8]}", partial(decode_picture, one.crop))
                for one in self.strip.selected()
            ]
        )
