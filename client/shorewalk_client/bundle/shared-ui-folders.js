import{S as s,T as o,V as e}from"./main.js";var i=new Set;async function m(t){if(i.has(t))return;let a=`${t}/styles.css`;await Promise.all([e(t),o(a)]),await s(a),i.add(t)}export{m as a};
