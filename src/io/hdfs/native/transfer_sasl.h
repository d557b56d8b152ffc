// The handshake with which a secured DataNode's connections begin.
//
//   | 0xDEADBEEF |, then delimited HandshakeMessages: an empty one, the challenge, the response and the server's proof
//
// After it the bytes travel as they are, in DIGEST-MD5's tokens each after its length as a u32, or through AES in CTR
// mode with the keys that came with the proof.
#pragma once

#include <memory>

#include "io/hdfs/native/client.h"
#include "io/hdfs/native/wire.pb.h"

namespace forager::io {

// A connection that is as protected as the settings and the NameNode ask. `token` is that of the block.
std::unique_ptr<Stream> ConnectToDataNode(NativeClient& client, const Address& address, const wire::BlockToken& token);

}  // namespace forager::io
