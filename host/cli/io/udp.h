/* UDP sockets, for OSC. */
#ifndef CLI_IO_UDP_H
#define CLI_IO_UDP_H

#include <stdbool.h>
#include <stddef.h>

/* A socket, or -1 and errno. */
int udp_listen(const char *host, const char *port);
/* The size of the next packet; 0 if none is waiting. */
size_t udp_receive(int socket, void *packet, size_t room);
void udp_close(int socket);

/* The address from which this machine would reach that host. It sends nothing. */
bool udp_own_address(const char *host, const char *port, char *address, size_t room);

#endif
