"""The main window: five workspaces, the banner by the lens, and the kiosk and compact forms."""

from collections.abc import Callable
from functools import cached_property, partial

from PySide6.QtCore import Qt
from PySide6.QtGui import QCloseEvent, QDragEnterEvent, QDropEvent, QKeySequence, QResizeEvent
from PySide6.QtWidgets import QApplication, QBoxLayout, QFrame, QMainWindow, QMenu, QPushButton, QStackedWidget, QWidget

from iris_desktop.codes import EventKind, Page
from iris_desktop.gallery.records import Person
from iris_desktop.live.state import State
from iris_desktop.messages import PAGES
from iris_desktop.settings import setting
from iris_desktop.ui.dialogs.help import show_about, show_guide
from iris_desktop.ui.kiosk.lock import WARNING_SECONDS, Lock
from iris_desktop.ui.pages.enrol import EnrolPage
from iris_desktop.ui.pages.identify import IdentifyPage
from iris_desktop.ui.pages.set_up import SetUpPage
from iris_desktop.ui.station_client import StationClient
from iris_desktop.ui.widgets.banner import Banner
from iris_desktop.ui.widgets.basic import STRETCH, button, column, holding, label, row, show_text, tell
from iris_desktop.ui.widgets.status_bar import StatusBar
from iris_desktop.ui.widgets.target_screen import TargetScreen
from iris_desktop.workflows.latest import Ticket
lazy from iris_desktop.debugging.inspection import Slide
lazy from iris_desktop.ui.pages.inspect import InspectPage
lazy from iris_desktop.ui.pages.people import PeoplePage
lazy from iris_desktop.ui.pages.settings import SettingsPage

BANNER_SHARE, KIOSK_BANNER_SHARE = 0.17, 0.3  # of the window
UNLIMITED = 2**24 - 1  # Qt's largest size
_DIRECTIONS = {
    "top": QBoxLayout.Direction.TopToBottom,
    "bottom": QBoxLayout.Direction.BottomToTop,
    "left": QBoxLayout.Direction.LeftToRight,
    "right": QBoxLayout.Direction.RightToLeft,
}


class Window(QMainWindow):
    def __init__(self, client: StationClient) -> None:
        super().__init__()
        self.client, self.compact = client, False
        self._discarding = False  # while closing with the operator's leave to drop their work
        self.workspace: Page | None = Page.IDENTIFY  # None during the guided set-up
        self.setWindowTitle("Iris Desktop")
        self.setAcceptDrops(True)
        self.lock = Lock(self) if client.launch.kiosk else None
        self.banner, self.pages, self.status = Banner(client), QStackedWidget(), StatusBar(client, self.check_camera)
        self.identify = IdentifyPage(
            client, partial(self.go, Page.ENROL), self.status.source.open_file, self.toggle_compact
        )
        self.tabs = {page: button(PAGES[page], partial(self.go, page), checkable=True) for page in Page}
        for number, tab in enumerate(self.tabs.values(), 1):
            tab.setShortcut(QKeySequence(f"Ctrl+{number}"))
        self.countdown, self.notice = label(role="muted"), label(role="notice", wrap=True)
        self.countdown.setAlignment(Qt.AlignmentFlag.AlignCenter)
        self.countdown.setMinimumWidth(self.fontMetrics().horizontalAdvance("Locks in 00 s 00"))
        kiosk_actions = (
            (self.countdown, button("Lock", self.lock.lock), button("Leave kiosk", self.close)) if self.lock else ()
        )
        self.rail = holding(column(*self.tabs.values(), STRETCH, self._help_button(), *kiosk_actions), "rail", 8)
        self.target = TargetScreen(self, client)
        self.operator = button("Operator", self.lock.ask if self.lock else self.close)
        self.expand = button("Full view", self.toggle_compact)
        self._corner = holding(row((self.notice, 1), self.operator, self.expand))
        self._work = holding(column((self.pages, 1), self._corner))
        self._stage = column(self.banner, (self._work, 1))
        layout = row(self.rail, (holding(self._stage, margin=10), 1))
        layout.setSpacing(0)
        self.setCentralWidget(holding(layout))
        self.setStatusBar(self.status)
        client.failed.connect(self._complain)
        client.changed.connect(self._finish_check)
        client.settings_changed.connect(self._arrange)
        client.settings_changed.connect(self._pause_if_unwatched)
        client.controls_changed.connect(self._pause_if_unwatched)
        client.restyled.connect(self.update)
        if self.lock:
            self.lock.changed.connect(self._lock_changed)
            self.lock.asking_changed.connect(self._pause_if_unwatched)
            self.lock.counted.connect(self._count_down)
        self.go(Page.IDENTIFY)

    # The other workspaces are built when first needed, which keeps them off the start-up path.
    @cached_property
    def enrol(self) -> EnrolPage:
        page = EnrolPage(self.client, partial(self.go, Page.IDENTIFY))
        page.noticed.connect(self.banner.show_notice)
        return page

    @cached_property
    def people(self) -> PeoplePage:
        return PeoplePage(self.client, self._capture_for, self._inspect_slides)

    @cached_property
    def inspect(self) -> InspectPage:
        return InspectPage(self.client)

    @cached_property
    def settings(self) -> SettingsPage:
        return SettingsPage(self.client, self.check_camera)

    @cached_property
    def set_up(self) -> SetUpPage:
        page = SetUpPage(self.client, partial(self.go, Page.IDENTIFY))
        page.noticed.connect(self.banner.show_notice)
        page.enrolling.connect(partial(setattr, self.banner, "enrolling"))
        return page

    def _is_built(self, page: str) -> bool:
        return page in vars(self)

    def _help_button(self) -> QPushButton:
        opener, menu = QPushButton("Help"), QMenu(self)
        guide = menu.addAction("Guide", partial(show_guide, self))
        guide.setShortcut(QKeySequence("F1"))
        opener.addAction(guide)  # so that the key works while the rail shows, and only then
        menu.addAction("Guided set-up", partial(self.go, None))
        menu.addAction("About", partial(show_about, self))
        opener.setMenu(menu)
        return opener

    def welcome(self) -> None:
        """Open the guided set-up, and leave it again if the gallery turns out to be in use already."""

        def leave_if_in_use() -> None:
            self.client.gallery_changed.disconnect(leave_if_in_use)
            in_use = self.client.cache is not None and self.client.cache.extent.people > 0
            if in_use and self.workspace is None and self.set_up.untouched:
                self.go(Page.IDENTIFY)

        self.go(None)
        self.client.gallery_changed.connect(leave_if_in_use)

    @property
    def locked(self) -> bool:
        return self.lock is not None and self.lock.locked

    def go(self, workspace: Page | None) -> None:
        if self.workspace is None and not self.client.settings.welcomed:
            self.client.change_settings(setting(welcomed=True))
        self.workspace = Page.IDENTIFY if self.locked else workspace
        page = self._page(self.workspace)
        if self.pages.indexOf(page) < 0:
            self.pages.addWidget(page)
        self.pages.setCurrentWidget(page)
        for shown, tab in self.tabs.items():
            tab.setChecked(shown == self.workspace)
        if self.locked:
            self.client.send_controls(self.client.controls.in_public())
        else:
            self.client.change_controls(replay=True)
        self._pause_if_unwatched()
        self._arrange()

    def _pause_if_unwatched(self) -> None:
        """The dot must not spring up over the PIN pad or other work, and nobody may be named without it."""
        challenging = self.client.controls.need_challenge(self.client.settings)
        if self.workspace is not None:
            elsewhere = self.workspace != Page.IDENTIFY or (self.lock is not None and self.lock.asking)
            self.client.change_controls(paused=self.workspace == Page.ENROL or (challenging and elsewhere))

    def _page(self, workspace: Page | None) -> QWidget:
        match workspace:
            case None:
                return self.set_up
            case Page.IDENTIFY:
                return self.identify
            case Page.ENROL:
                return self.enrol
            case Page.PEOPLE:
                return self.people
            case Page.INSPECT:
                return self.inspect
            case Page.SETTINGS:
                return self.settings

    def _lock_changed(self, locked: bool) -> None:
        """A locked kiosk holds no unsaved picture of anyone."""
        self.go(Page.IDENTIFY)
        if locked:
            if self._is_built("enrol"):
                self.enrol.begin()
            if self._is_built("inspect"):
                self.inspect.clear()
        else:
            self.client.log(EventKind.UNLOCKED)

    def _count_down(self, seconds: int) -> None:
        show_text(self.countdown, f"Locks in {seconds} s", "problem" if seconds <= WARNING_SECONDS else "muted")

    def toggle_compact(self) -> None:
        """Only the banner, always on top."""
        if self.lock:
            return
        if not self.compact:
            self._full_geometry = self.saveGeometry()
        self.compact = not self.compact
        self.setWindowFlag(Qt.WindowType.WindowStaysOnTopHint, self.compact)
        self._arrange()
        self.showNormal()
        if self.compact:
            for widget in (self._work, *self.findChildren(QFrame), self):
                widget.updateGeometry()
            QApplication.sendPostedEvents()  # so that the old minimum size is forgotten
            self.resize(32 * self.fontMetrics().height(), 10 * self.fontMetrics().height())
        else:
            self.restoreGeometry(self._full_geometry)

    def check_camera(self) -> None:
        self.go(Page.IDENTIFY)
        self.client.change_controls(check=Ticket())

    def _arrange(self) -> None:
        bare, lens = self.locked or self.compact, "top" if self.compact else self.client.settings.lens
        for widget, shown in (
            (self.rail, not bare),
            (self.status, not bare),
            (self._corner, bare),
            (self.operator, self.locked),
            (self.expand, self.compact),
            (self.pages, not self.compact),
            (self.banner, self.workspace in (Page.IDENTIFY, Page.ENROL, None)),
        ):
            widget.setVisible(shown)
        self.notice.setText(self.client.settings.notice if self.locked else "")
        self.status.offers_check = self.workspace is not None  # a check would end the set-up
        self.identify.set_public(self.locked)
        self.banner.public = self.locked
        if self.workspace is not None:
            self.banner.enrolling = self.workspace == Page.ENROL
        self.banner.show_state(self.client.state)
        self._stage.setDirection(_DIRECTIONS[lens])
        share = KIOSK_BANNER_SHARE if self.locked else BANNER_SHARE
        if self.compact:
            share = 1.0
        self._stage.setStretch(0, round(100 * share))
        self._stage.setStretch(1, round(100 * (1 - share)))
        beside = self.compact or lens in ("left", "right")
        height = round(0.9 * share * self.height())  # fixed, so that the line does not jump as the page below changes
        self.banner.setMinimumSize(60, 60 if beside else height)
        self.banner.setMaximumHeight(UNLIMITED if beside else height)

    def resizeEvent(self, event: QResizeEvent) -> None:
        self._arrange()

    def _capture_for(self, person: Person, replacing: bool) -> None:
        def begin() -> None:
            self.enrol.begin(person, replacing)
            self.go(Page.ENROL)

        if self.enrol.draft.begun:
            tell(self, f"{self._unsaved_enrolment()} Discard it?", "Discard", begin)
        else:
            begin()

    def _inspect_slides(self, slides: list[Slide]) -> None:
        self.go(Page.INSPECT)
        self.inspect.show_slides(slides)

    def _finish_check(self, state: State) -> None:
        report = state.check.report if state.check else None
        if report and state.controls.check == self.client.controls.check:
            self.client.change_controls(check=None)
            if state.source.camera_key:
                self.client.change_settings(partial(report.remembered, state.source.camera_key))
            tell(self, str(report))

    def _complain(self, text: str) -> None:
        if not self.locked:  # a visitor can do nothing about it, and the kiosk carries on
            tell(self, text)

    def _take_drop(self) -> Callable[[list[str]], None] | None:
        if self.locked or self.compact:
            return None
        if self.workspace == Page.ENROL:
            return self.enrol.take_files
        if self.workspace == Page.INSPECT:
            return lambda paths: self.inspect.open_path(paths[0])
        return lambda paths: self.client.switch(self.client.launch.playing(paths[0]))

    def dragEnterEvent(self, event: QDragEnterEvent) -> None:
        event.setAccepted(self._take_drop() is not None and any(url.isLocalFile() for url in event.mimeData().urls()))

    def dropEvent(self, event: QDropEvent) -> None:
        if take := self._take_drop():
            take([url.toLocalFile() for url in event.mimeData().urls() if url.isLocalFile()])

    def _unsaved_enrolment(self) -> str:
        return f"The enrolment of {self.enrol.draft.person.name or 'someone'} is not saved yet."

    def _unsaved_work(self) -> list[str]:
        work = []
        if self._is_built("enrol") and self.enrol.draft.begun:
            work.append(self._unsaved_enrolment())
        if self._is_built("inspect") and (pictures := self.inspect.slideshow.unsaved):
            work.append(f"Pictures in Inspect with corrections that are not saved: {pictures}.")
        return work

    def _discard_and_close(self) -> None:
        self._discarding = True
        self.close()
        self._discarding = False

    def closeEvent(self, event: QCloseEvent) -> None:
        """A signal ends the program without coming here, so no question can hold up a shutdown."""
        if self.locked:
            event.ignore()
        elif not self._discarding and (work := self._unsaved_work()):
            event.ignore()
            tell(self, "\n\n".join(work), "Discard and close", self._discard_and_close)
