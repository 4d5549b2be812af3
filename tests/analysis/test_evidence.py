from enclave.analysis.evidence import SILENT, Signal, moves_along


def test_others_move_along_only_in_the_way_that_the_slice_moved():
    rise = Signal.normal(0.2, 0.001)
    more_lines, higher_price = [rise, SILENT, SILENT], [SILENT, SILENT, rise]
    assert moves_along(higher_price, higher_price)
    assert not moves_along(more_lines, higher_price)
