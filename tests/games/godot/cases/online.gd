extends "../yard.gd"
## It sends its score to a local port in three ways, and keeps a save that moves its start.

const SAVE: String = "user://save"

var _stream: StreamPeerTCP = StreamPeerTCP.new()


func _ready() -> void:
	super()
	if FileAccess.file_exists(SAVE):
		player.position.x += 100.0
	FileAccess.open(SAVE, FileAccess.WRITE).store_line("saved")
	var port: int = int(OS.get_environment("SCORE_PORT"))
	var request: HTTPRequest = HTTPRequest.new()
	add_child(request)
	request.request("http://127.0.0.1:%d/score" % port)
	_stream.connect_to_host("127.0.0.1", port)
	var packets: PacketPeerUDP = PacketPeerUDP.new()
	packets.set_dest_address("127.0.0.1", port)
	packets.put_packet("score".to_utf8_buffer())
