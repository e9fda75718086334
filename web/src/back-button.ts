// Makes the browser's Back lead to the shelf, with one history entry for every other screen.

export class BackButton {
  private isEnabled = false;
  /** The entry outlives a reload. */
  private hasEntry = !!history.state?.returnsToShelf;
  /** True until the `popstate` of this class's own `history.back`. */
  private isRemovingEntry = false;

  constructor(onBack: () => void) {
    addEventListener("popstate", ({ state }) => {
      const isUserBack = this.hasEntry && !this.isRemovingEntry;
      [this.hasEntry, this.isRemovingEntry] = [!!state?.returnsToShelf, false];
      if (isUserBack) {
        this.isEnabled = false;
        onBack();
      }
      this.syncHistory();
    });
  }

  /** While it is disabled, Back leaves the site. */
  setEnabled(isEnabled: boolean): void {
    this.isEnabled = isEnabled;
    this.syncHistory();
  }

  private syncHistory(): void {
    if (this.isRemovingEntry || this.hasEntry === this.isEnabled) return;
    if (this.isEnabled) {
      history.pushState({ returnsToShelf: true }, "");
      this.hasEntry = true;
    } else {
      this.isRemovingEntry = true;
      history.back();
    }
  }
}
