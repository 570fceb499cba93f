class Cheap{run(){spend(2)}}class Dear{run(){new Array(9000).fill(0);spend(6)}}
globalThis.frame=function frame(){new Cheap().run();new Dear().run()};
