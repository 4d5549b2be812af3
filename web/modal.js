/** Modal dialogs for a page whose views take turns. */

/**
 * A modal dialog would freeze the other views, so it steps aside with its own, and keeps what was typed.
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
 * Also for one that has stepped aside.
 * @param {HTMLDialogElement} dialog
 */
export function closeModal(dialog) {
  dialog.dispatchEvent(new Event("cancel"));
}
