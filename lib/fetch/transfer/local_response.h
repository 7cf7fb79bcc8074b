/* The response of a --local folder, which takes the same way as one from the network. */
#ifndef SWIM_LOCAL_RESPONSE_H
#define SWIM_LOCAL_RESPONSE_H

#include "fetch/transfer/receiver.h"

/* Gives the receiver the whole response to its request. A file that cannot be read sets its cause.
 */
void local_respond(const LocalSite *site, Receiver *receiver);

#endif
