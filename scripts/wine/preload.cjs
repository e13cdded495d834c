// Wine 8 refuses the options with which Node keeps a TCP connection alive, and then the connection.
process.binding("tcp_wrap").TCP.prototype.setKeepAlive = () => 0;
