export function playerCount({ players: { min, max }, has_gm }) {
  return `${min === max ? min : `${min} to ${max}`} players${has_gm ? "" : ", no GM"}`;
}
