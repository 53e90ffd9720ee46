import{Z as t,_ as e,aa as l}from"./main.js";var a="club/styles.css",o=!1;async function c(){o||(await Promise.all([l("club"),e(a)]),await t(a),o=!0)}export{c as a};
