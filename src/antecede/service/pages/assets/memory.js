// Keeps what the reader has typed and chosen for as long as the tab is open, through a reload too.
export function recall(key) {
  try {
    return JSON.parse(sessionStorage.getItem(key));
  } catch {
    return null; // The browser forbids storage.
  }
}

export function note(key, value) {
  try {
    sessionStorage.removeItem(key); // If the new value is too big, the old one must not come back.
    sessionStorage.setItem(key, JSON.stringify(value));
  } catch {
    // The page works without it.
  }
}

export function remember(field) {
  const value = recall(field.id);
  const offered = !field.options || [...field.options].some((option) => option.value === value);
  if (value !== null && offered) field.value = value;
  field.addEventListener("input", () => note(field.id, field.value));
}
