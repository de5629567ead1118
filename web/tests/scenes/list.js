// The list that each scene adds itself to.

export const scenes = [];

/**
 * A use of the page at `hash`. It may be only for one `form` or `browser`; the other options are
 * those of a browser's context.
 */
export const visit = (name, hash, use, options = {}) => scenes.push({ name, hash, use, options });
