"""A small table with nothing around it."""

HEAD = "plot,width,mass,rain\n"
BODY = "S1,1.5,20,3.25\nS2,2.5,10,7.5\nS3,4.5,40,1.75\nS4,3.5,35,9.5\nS5,0.5,25,2\n"
VALUES = [[1.5, 20, 3.25], [2.5, 10, 7.5], [4.5, 40, 1.75], [3.5, 35, 9.5], [0.5, 25, 2]]
CLEAN = HEAD + BODY
