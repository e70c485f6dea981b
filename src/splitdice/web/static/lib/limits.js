// The longest texts that the server takes, as in its limits.py.

export const NAME_LENGTH = 60;
export const LINE_LENGTH = 300;
export const NOTE_LENGTH = 4000;
