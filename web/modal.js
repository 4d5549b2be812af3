/** Modal dialogs for a page that shows one of its views at a time. */

/**
 * An open modal dialog would block the other views, so it is hidden along with its view, and keeps what was typed.
 * @param {HTMLElement} root The view that the dialog belongs to.
 * @param {HTMLDialogElement} dialog
 * @returns {Promise<void>} Resolves once it is closed for good, as by Esc or `closeModal`.
 */
export function showModal(root, dialog) {
  const follow = () => (root.hidden ? dialog.close() : dialog.showModal());
  const viewChanges = new MutationObserver(follow);
  viewChanges.observe(root, { attributeFilter: ["hidden"] });
  follow();
  return new Promise((resolve) => {
    dialog.oncancel = () => {
      viewChanges.disconnect();
      dialog.close();
      resolve();
    };
  });
}

/**
 * Closes a dialog for good, even while it is hidden along with its view.
 * @param {HTMLDialogElement} dialog
 */
export function closeModal(dialog) {
  dialog.dispatchEvent(new Event("cancel"));
}
