/** The running OMP's own modules. These imports resolve only in a file that OMP has rewritten. */

export const ai = () => import("@oh-my-pi/pi-ai");
export const discovery = () => import("@oh-my-pi/pi-coding-agent/discovery/helpers");
export const mcp = () => import("@oh-my-pi/pi-coding-agent/mcp");
export const natives = () => import("@oh-my-pi/pi-natives");
/** From OMP 18.3. */
export const settings = () => import("@oh-my-pi/pi-coding-agent/config/registry");
export const utils = () => import("@oh-my-pi/pi-utils");
