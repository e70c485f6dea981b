const LARGEST = 11.5;
const SMALLEST = 6;
// A game of several moves may take a second page, rather than be hard to read.
const SMALLEST_FOR_MOVES = 7.5;
const RUNNING_ON = 9;

/** Set a sheet in the largest type that keeps it to a page. False if even the smallest runs on. */
export function fit(sheet) {
  const room = Math.ceil(parseFloat(getComputedStyle(sheet).minHeight));
  const smallest = sheet.classList.contains("moves") ? SMALLEST_FOR_MOVES : SMALLEST;
  for (let size = LARGEST; size >= smallest; size -= 0.25) {
    sheet.style.fontSize = `${size}pt`;
    if (sheet.offsetHeight <= room) return true;
  }
  sheet.style.fontSize = `${RUNNING_ON}pt`;
  return false;
}
