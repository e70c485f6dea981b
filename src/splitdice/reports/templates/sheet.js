const LARGEST = 11.5;
const SMALLEST = 6;

/** Set a sheet in the largest type that keeps it to a page. False if even the smallest runs on. */
export function fit(sheet) {
  const room = Math.ceil(parseFloat(getComputedStyle(sheet).minHeight));
  for (let size = LARGEST; size >= SMALLEST; size -= 0.25) {
    sheet.style.fontSize = `${size}pt`;
    if (sheet.offsetHeight <= room) return true;
  }
  return false;
}
