// Copies an element's text, and says whether that worked.
export async function copy(source) {
  try {
    await navigator.clipboard.writeText(source.textContent);
    return true;
  } catch {
    // A page served over plain HTTP from another machine has no clipboard API.
    getSelection().selectAllChildren(source);
    return document.execCommand("copy");
  }
}
